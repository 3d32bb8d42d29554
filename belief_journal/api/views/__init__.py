"""The routes. Each hands its fields to one method of `Journal`, which checks them."""
