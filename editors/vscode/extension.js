const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("schedpolicy").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "schedpolicy" }));
  client = new LanguageClient("schedpolicy", "schedpolicy", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
