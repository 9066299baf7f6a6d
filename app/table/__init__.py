"""The referee's console: it reads lines, hands them to a campaign, and shows what comes of them."""
