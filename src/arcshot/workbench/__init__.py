"""The page that `arcshot view` opens. It presents what the studies answer."""
