"""Writing and judging pairs with any OpenAI-compatible server."""
