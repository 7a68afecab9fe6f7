-- Finds the server, and sends it commands.
local M = {}

--- The binary that was built in this plugin's checkout, else the one on the PATH.
---@return string
function M.find_binary()
  local this_file = debug.getinfo(1, 'S').source:sub(2)
  local built = vim.fn.exepath(vim.fn.fnamemodify(this_file, ':p:h:h:h:h:h') .. '/target/release/bpmn-lsp')
  return built ~= '' and built or 'bpmn-lsp'
end

--- The binary that the user's configuration names.
---@return string
function M.binary()
  local cmd = vim.lsp.config.bpmn.cmd
  return type(cmd) == 'table' and cmd[1] or M.find_binary()
end

---@param buffer integer
---@return vim.lsp.Client?
function M.client(buffer)
  return vim.lsp.get_clients({ name = 'bpmn', bufnr = buffer })[1]
end

---@param message string
function M.complain(message)
  vim.notify('bpmn: ' .. message, vim.log.levels.ERROR)
end

--- Runs one of the server's commands on a buffer. A refusal is shown with its hint.
---@param buffer integer
---@param command string
---@param details table
---@param on_result? fun(result: table)
function M.command(buffer, command, details, on_result)
  local client = M.client(buffer)
  if not client then
    return M.complain('no server is attached to this buffer; see :checkhealth bpmn')
  end
  local argument = vim.tbl_extend('error', details, { uri = vim.uri_from_bufnr(buffer) })
  client:request('workspace/executeCommand', { command = command, arguments = { argument } }, function(refusal, result)
    if refusal then
      local hint = type(refusal.data) == 'table' and vim.tbl_get(refusal, 'data', 'hint')
      M.complain(refusal.message .. (hint and '\n' .. hint or ''))
    elseif on_result then
      on_result(result)
    end
  end, buffer)
end

--- The cursor of the current window, as the server counts.
---@return lsp.Position
function M.cursor()
  local client = M.client(0)
  return vim.lsp.util.make_position_params(0, client and client.offset_encoding or 'utf-16').position
end

return M
