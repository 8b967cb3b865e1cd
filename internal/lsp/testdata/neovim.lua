-- Drives Neovim's own client in the skill that is open, and saves it. PLUGFEST is the program to start.

--- @param what string
--- @param condition fun(): boolean
local function await(what, condition)
  assert(vim.wait(60000, condition, 10), 'waited in vain for ' .. what)
end

vim.lsp.config('plugfest', {
  cmd = { vim.env.PLUGFEST, 'lsp' },
  filetypes = { 'markdown', 'json', 'yaml', 'toml' },
  root_markers = { 'plugfest.yaml', '.git' },
})
vim.lsp.enable('plugfest')
vim.cmd('filetype on')
vim.cmd.edit(arg[1])
await('the server', function()
  return #vim.lsp.get_clients({ bufnr = 0 }) == 1
end)

-- The mistake is only in the buffer, and comes after an emoji.
vim.api.nvim_buf_set_text(0, 2, -1, 2, -1, { ' #1 and more' })
await('a diagnostic', function()
  return #vim.diagnostic.get(0) == 1
end)
local found = vim.diagnostic.get(0)[1]
local marked = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]
io.stdout:write(found.code, ' at ', marked, '\n')

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ apply = true })
await('the fix', function()
  return #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_buf_set_lines(0, 3, 3, false, { 'disable-m' })
vim.api.nvim_win_set_cursor(0, { 4, 8 })
local buffer = vim.api.nvim_get_current_buf()
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
local response = assert(client:request_sync('textDocument/completion', params, 60000, buffer))
for _, item in ipairs(response.result) do
  if vim.startswith(item.label, 'disable-m') then
    vim.lsp.util.apply_text_edits({ item.textEdit }, buffer, client.offset_encoding)
  end
end
vim.cmd('silent write')
