"""Ground to fight on. Nothing here knows about units or their rules."""

from highground.maps.board import Board, Ground
from highground.maps.board_file import bundled_boards, load_board, parse_board
from highground.maps.hexes import Hex
from highground.maps.terrain import IMPASSABLE_COVER, Cover, Terrain
from highground.maps.terrain_file import TERRAIN_SUFFIXES, is_terrain, load_terrain
from highground.maps.terrain_save import parse_terrain, terrain_document
from highground.maps.terrain_tiff import terrain_geotiff
from highground.maps.valley import generate_valley

__all__ = [
    "IMPASSABLE_COVER",
    "TERRAIN_SUFFIXES",
    "Board",
    "Cover",
    "Ground",
    "Hex",
    "Terrain",
    "bundled_boards",
    "generate_valley",
    "is_terrain",
    "load_board",
    "load_terrain",
    "parse_board",
    "parse_terrain",
    "terrain_document",
    "terrain_geotiff",
]
