//! The file that tells ParaView how to read `fields.h5`.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::fields_writer::Description;
use super::files::write_whole;
use crate::error::{Error, Result};

const HEADER: &str = r#"<?xml version="1.0"?>
<Xdmf Version="2.0">
 <Domain>
  <Grid Name="flow" GridType="Collection" CollectionType="Temporal">
"#;
const FOOTER: &str = "  </Grid>\n </Domain>\n</Xdmf>\n";

pub struct Xdmf {
    path: PathBuf,
    /// One of our own fixed names, so it needs no escaping.
    data_file: String,
    description: Description,
}

impl Xdmf {
    pub fn new(data: &Path, description: &Description) -> Xdmf {
        let data_file = data.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Xdmf {
            path: data.with_extension("xdmf"),
            data_file,
            description: Description { case: String::new(), ..*description },
        }
    }

    /// A 2D mesh would land in the YZ plane, so this is a 3D one with a single layer.
    fn grid(&self, index: u64, time: f64) -> String {
        let Description { grid, units, double, .. } = self.description;
        let ([x, y], dx, shape) = (units.to_case([0.5; 2]), units.dx, format!("1 {} {}", grid.ny, grid.nx));
        let (file, number) =
            (&self.data_file, format!(r#"NumberType="Float" Precision="{}" Format="HDF""#, if double { 8 } else { 4 }));
        format!(
            r#"   <Grid Name="snapshot_{index}" GridType="Uniform">
    <Time Value="{time}"/>
    <Topology TopologyType="3DCoRectMesh" Dimensions="{shape}"/>
    <Geometry GeometryType="ORIGIN_DXDYDZ">
     <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">0 {y} {x}</DataItem>
     <DataItem Dimensions="3" NumberType="Float" Precision="8" Format="XML">{dx} {dx} {dx}</DataItem>
    </Geometry>
    <Attribute Name="velocity" AttributeType="Vector" Center="Node">
     <DataItem Dimensions="{shape} 3" {number}>{file}:/xdmf/velocity_{index:06}</DataItem>
    </Attribute>
    <Attribute Name="pressure" AttributeType="Scalar" Center="Node">
     <DataItem Dimensions="{shape}" {number}>{file}:/xdmf/pressure_{index:06}</DataItem>
    </Attribute>
    <Attribute Name="solid" AttributeType="Scalar" Center="Node">
     <DataItem Dimensions="{shape}" NumberType="UChar" Precision="1" Format="HDF">{file}:/xdmf/solid</DataItem>
    </Attribute>
   </Grid>
"#
        )
    }

    pub fn rewrite(&self, times: &[f64]) -> Result<()> {
        let grids: String = (0..).zip(times).map(|(index, time)| self.grid(index, *time)).collect();
        write_whole(&self.path, [HEADER, &grids, FOOTER].concat())
    }

    pub fn append(&self, index: u64, time: f64) -> Result<()> {
        if index == 0 {
            return self.rewrite(&[time]);
        }
        let append = |mut file: File| {
            file.seek(SeekFrom::End(-(FOOTER.len() as i64)))?;
            file.write_all((self.grid(index, time) + FOOTER).as_bytes())
        };
        File::options().write(true).open(&self.path).and_then(append).map_err(|cause| Error::writing(&self.path, cause))
    }
}
