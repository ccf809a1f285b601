"""Lists the keys that a JSON Schema promises, as dotted paths with their types."""


def key_paths(schema):
    """The types by path, such as `integer null` for `files[].score`. Alternative records add theirs up."""
    types = {}
    for path, kind in _walk(schema, schema, "", ()):
        types.setdefault(path, set()).add(kind)
    return {path: " ".join(sorted(kinds)) for path, kinds in sorted(types.items()) if path}


def _walk(schema, node, path, open_records):
    if name := node.get("$ref", "").rpartition("/")[2]:
        if name not in open_records:
            yield from _walk(schema, schema["$defs"][name], path, (*open_records, name))
    elif "anyOf" in node:
        for each in node["anyOf"]:
            yield from _walk(schema, each, path, open_records)
    else:
        yield path, node.get("type", "string" if "enum" in node else "any")
        for key, each in node.get("properties", {}).items():
            yield from _walk(schema, each, f"{path}.{key}".lstrip("."), open_records)
        if node.get("items"):
            yield from _walk(schema, node["items"], f"{path}[]" if path else "", open_records)
