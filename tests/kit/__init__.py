"""What tests share: processes, terminals, brokers and tables that need no network."""
