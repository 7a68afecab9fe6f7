-- What the picture in the browser needs of the editor: an undo step for each gesture, and undo, redo and save.
local M = {}

local EX_COMMANDS = { undo = 'silent undo', redo = 'silent redo', save = 'write' }

--- Only a typed key ends an undo step, so edits that come from the picture would all be undone at once.
---@param buffer integer
local function end_undo_step(buffer)
  vim.api.nvim_buf_call(buffer, function()
    vim.cmd('let &l:undolevels = &l:undolevels')
  end)
end

---@type table<string, lsp.Handler>
M.handlers = {
  ['workspace/applyEdit'] = function(failure, params, context)
    local client = vim.lsp.get_client_by_id(context.client_id)
    for buffer in pairs(client and client.attached_buffers or {}) do
      if vim.b[buffer].bpmn_preview_url then
        end_undo_step(buffer)
      end
    end
    return vim.lsp.handlers['workspace/applyEdit'](failure, params, context)
  end,

  --- The answer says whether the text changed.
  ['bpmn/editorCommand'] = function(_, params)
    local buffer = vim.uri_to_bufnr(params.uri)
    local before = vim.api.nvim_buf_call(buffer, vim.fn.changenr)
    local is_done, failure = pcall(vim.api.nvim_buf_call, buffer, function()
      vim.cmd(assert(EX_COMMANDS[params.command]))
    end)
    if not is_done then
      local message = tostring(failure):match('E%d+: [^\n]*') or tostring(failure)
      return nil, vim.lsp.rpc_response_error(vim.lsp.protocol.ErrorCodes.InternalError, message)
    end
    return vim.api.nvim_buf_call(buffer, vim.fn.changenr) ~= before
  end,
}

return M
