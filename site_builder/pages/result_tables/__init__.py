"""Results as tables of words, which a page and `site-build show` each print in their own way."""
