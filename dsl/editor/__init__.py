"""What an editor asks of text that is still being typed. Nothing here fails on faulty rules."""
