pub fn serve(_: crate::workspace::Workspace, _: u16, _: bool, _: fn(&str) -> crate::Result<()>) -> crate::Result<()> {
    Ok(())
}
