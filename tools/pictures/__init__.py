"""Pictures of boards, findings, decisions and matches."""
