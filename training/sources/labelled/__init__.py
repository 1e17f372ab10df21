"""Makes the labelled sets, to which the weights are fitted."""
