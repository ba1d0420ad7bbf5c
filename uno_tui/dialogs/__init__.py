"""Questions and their stack, for the controller and the flows. Front ends only draw them."""
