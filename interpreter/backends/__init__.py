"""Back ends turn the IR into something that runs. They decide nothing about what it means."""
