//! The page's files, which are built into the program.

pub struct Asset {
    name: &'static str,
    pub text: &'static str,
}

macro_rules! assets {
    ($($name:literal),* $(,)?) => {
        &[$(Asset { name: $name, text: include_str!(concat!("../../../page/", $name)) }),*]
    };
}

const ASSETS: &[Asset] = assets![
    "actions.js",
    "dom.js",
    "icon.svg",
    "index.html",
    "main.js",
    "numbers.js",
    "panels/appearance.js",
    "panels/charts.js",
    "panels/compare.js",
    "panels/controls.js",
    "panels/examples.js",
    "panels/plot.js",
    "panels/slider.js",
    "picture/bodies.js",
    "picture/camera.js",
    "picture/colours.js",
    "picture/marks.js",
    "picture/stage.js",
    "picture/streamlines.js",
    "picture/tracers.js",
    "picture/velocity.js",
    "stream.js",
    "style.css",
    "touch/files.js",
    "touch/hand.js",
    "touch/keys.js",
    "touch/pointers.js",
    "touch/selection.js",
    "touch/tools.js",
];

impl Asset {
    pub fn named(name: &str) -> Option<&'static Asset> {
        ASSETS.iter().find(|asset| asset.name == name)
    }

    pub fn media_type(&self) -> &'static str {
        match self.name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        }
    }
}
