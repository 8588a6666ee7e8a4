"""Ground to fight on. Nothing here knows about units or their rules."""

from highground.maps.board import Board, Ground
from highground.maps.board_file import bundled_boards, load_board, parse_board
from highground.maps.hexes import Hex

__all__ = ["Board", "Ground", "Hex", "bundled_boards", "load_board", "parse_board"]
