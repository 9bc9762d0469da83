// The offline page stands at the address that was asked for, so a reload leads there.
addEventListener("online", () => location.reload());
