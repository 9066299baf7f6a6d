"""What the checker knows before it checks anything: the declared names, and scopes over them."""
