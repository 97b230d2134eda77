"""Which version of a language's compiler or interpreter a project is tested with."""
