"""The front end for browsers: a page that draws a Display and sends intents."""
