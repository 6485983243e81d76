"""`hustings tournament`: a round robin of models and agents."""
