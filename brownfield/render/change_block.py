from brownfield.render.machine import assessment_block

__all__ = ["assessment_block"]
