"""The steps of the officer, a holder, the registrar and a booth, all without a screen."""
