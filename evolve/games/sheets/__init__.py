"""One reader for word lists, weights and histories, however people save them."""
