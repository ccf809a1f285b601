"""ASP.NET: controllers, minimal APIs, Razor, and the requests that clients make of them."""
