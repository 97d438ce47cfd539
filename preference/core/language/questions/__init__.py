"""From the sentences, tables and steps of a span to questions and their answers."""
