//! What a newcomer reads first.

use crate::support::Scratch;

#[test]
fn every_command_has_an_example_and_is_completed_in_the_shell() {
    let scratch = Scratch::new();
    let (help, script) = (scratch.ok("--help").stdout, scratch.ok("completions bash").stdout);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let commands: Vec<&str> = names.filter(|name| !["", "help"].contains(name)).collect();
    assert!(commands.contains(&"scan") && commands.len() > 12, "{commands:?}");
    for command in commands {
        let help = scratch.ok(&format!("{command} --help")).stdout;
        let example = help.split_once("Example").map_or("", |parts| parts.1);
        assert!(example.contains(&format!("gillnet {command}")), "{help}");
        assert!(script.contains(&format!("gillnet,{command})")), "{command}");
    }
}
