"""How the engine and the `rules` judge read text: sentences, typed values, terms and English grammar."""
