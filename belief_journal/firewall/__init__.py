"""The never-record firewall, which keeps secrets out of a journal."""
