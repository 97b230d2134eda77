"""All that is particular to a programming language, one folder a language. `base` has the protocol and the registry."""
