from dlx.errors import SearchTimeout

__all__ = ["SearchTimeout"]
