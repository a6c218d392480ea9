"""The HTTP server: sign-in, routes and schemas. It decodes no video and runs no engine."""
