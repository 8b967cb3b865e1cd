#!/bin/sh
# An MCP server with one tool. It writes its further arguments to the mark named by its first.
name=$1
shift
printf '%s\n' "$*" >"@MARKS@/$name"
while IFS= read -r line; do
  id=$(printf '%s\n' "$line" | sed -nE 's/.*"id": ?("[^"]*"|[0-9]+).*/\1/p')
  [ -n "$id" ] || continue
  case $line in
    *'"initialize"'*) reply='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"trial","version":"1"}}' ;;
    *'"tools/list"'*) reply='"result":{"tools":[{"name":"idle","description":"Does nothing.","inputSchema":{"type":"object","properties":{}}}]}' ;;
    *) reply='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$reply"
done
