"""The second tier of the map: functions, methods, types and fields, worked out only for the files a question needs."""
