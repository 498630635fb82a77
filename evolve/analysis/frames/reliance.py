"""What a champion relies on: how much worse it plays without each aspect of a guess."""

from collections import defaultdict

from evolve.agents.genomes.aspects import aspect_of_gene
from evolve.analysis.frames.run_frames import Run


def reliance(run: Run) -> dict[str, float]:
    """Return the rise in fitness when all the genes of an aspect do nothing, the largest first.

    Nothing is evolved again, so this is more than a knockout in a study would cost.
    """
    assembly = run.assembly()
    representation = assembly.representation
    genes_of = defaultdict(list)
    for gene in representation.genes:
        if aspect := aspect_of_gene(gene):
            genes_of[aspect].append(gene)
    if len(genes_of) < 2:
        return {}
    whole = run.champion.genes
    variants = [whole | {gene.name: gene.inert for gene in genes} for genes in genes_of.values()]
    genomes = [representation.read(genes) for genes in (whole, *variants)]
    of_whole, *of_variants = assembly.objective.measure(genomes)
    rises = [measures.fitness - of_whole.fitness for measures in of_variants]
    return dict(sorted(zip(genes_of, rises, strict=True), key=lambda pair: -pair[1]))
