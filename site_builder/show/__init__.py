"""What `site-build show` prints and draws. It judges nothing: every verdict is the analysis's."""
