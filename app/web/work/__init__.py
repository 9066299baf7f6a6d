"""All that the workbench asks of the API. It runs in worker processes, and knows no NiceGUI."""
