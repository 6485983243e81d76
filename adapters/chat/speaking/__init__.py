"""Takes speeches and facts from what is said in a chat."""
