"""The interfaces of a language's capabilities, and the tools from which a language builds them."""
