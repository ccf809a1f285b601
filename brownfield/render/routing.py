from brownfield.render.change import review_view

__all__ = ["review_view"]
