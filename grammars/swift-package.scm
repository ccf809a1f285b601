; The calls in a Package.swift, among them `.target(...)`.
(call_expression) @call
