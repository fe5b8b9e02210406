"""Values with radii, sums of products, their bounds, and the models of arithmetic that those are for."""
