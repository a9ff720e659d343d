"""What happens over many data sets: odds, bias and variance, studies."""
