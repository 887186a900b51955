# Makes, in FOLDER, the files that the manual's commands take a reader to have: a simulated cohort as QIIME 2 would
# leave it, with a made-up taxonomy and tree; the same as text; and the results of a run.

cmake_minimum_required(VERSION 4.4)

function(step)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${FOLDER} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Packs `payload` as NAME.qza.
function(archive name type payload)
  file(WRITE ${FOLDER}/${name}/VERSION "QIIME 2\narchive: 5\nframework: 2024.5.0\n")
  file(WRITE ${FOLDER}/${name}/metadata.yaml "uuid: ${name}\ntype: ${type}\n")
  file(COPY ${FOLDER}/${payload} DESTINATION ${FOLDER}/${name}/data)
  step(${CMAKE_COMMAND} -E tar cf ${name}.qza --format=zip ${name})
  file(REMOVE_RECURSE ${FOLDER}/${name})
endfunction()

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
set(features 100)
step(${PROGRAMS}/tmap simulate --samples 400 --features ${features} --out .)
step(${PROGRAMS}/tmap simulate --samples 400 --features ${features} --format biom --out parts)
step(${PROGRAMS}/tmap distances --table table.tsv --out parts/distance-matrix.tsv)
file(COPY_FILE ${FOLDER}/metadata.tsv ${FOLDER}/sample-metadata.tsv)

set(taxonomy "Feature ID\tTaxon\n")
set(tree "outgroup:1")
foreach(feature RANGE 1 ${features})
  math(EXPR genus "${feature} / 2")
  string(APPEND taxonomy "taxon_${feature}\tk__Bacteria; p__P; c__C; o__O; f__F; g__Genus${genus}\n")
  set(tree "(${tree},taxon_${feature}:1):0.1")
endforeach()
file(WRITE ${FOLDER}/parts/taxonomy.tsv "${taxonomy}")
file(WRITE ${FOLDER}/parts/tree.nwk "${tree};\n")

archive(table "FeatureTable[Frequency]" parts/table.biom)
archive(taxonomy "FeatureData[Taxonomy]" parts/taxonomy.tsv)
archive(rooted-tree "Phylogeny[Rooted]" parts/tree.nwk)
archive(bray_curtis_distance_matrix DistanceMatrix parts/distance-matrix.tsv)
file(REMOVE_RECURSE ${FOLDER}/parts)

step(${PROGRAMS}/tmap run --table table.tsv --metadata metadata.tsv --out results)
