"""What stands behind the public API: finding and loading files, and one module for each job."""
