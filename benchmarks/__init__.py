"""Speed, memory and the gate's error rates. `make bench` runs them all."""
