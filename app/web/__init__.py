"""The workbench in the browser: `page` is what is seen, and `work` is done in other processes."""
