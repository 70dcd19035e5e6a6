"""A live preview. It writes nothing: each page is made from memory when it is asked for."""
