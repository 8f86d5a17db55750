"""The engine as a process: HTTP, authorisation, dispatch and lifecycle."""
